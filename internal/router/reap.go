package router

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"xmppd/internal/pause"
	"xmppd/storage"
)

// reapers is how many accounts of a dead node are cleared at once.
const reapers = 8

// reap adopts the sessions that a dead node parked, and ends the others.
func (r *Router) reap(ctx context.Context, dead int64) error {
	owners, err := r.db.OwnersOnNode(ctx, dead)
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(reapers)
	for some := range slices.Chunk(owners, sweepBatch) {
		heads, err := r.db.Heads(ctx, some)
		if err != nil {
			return errors.Join(err, group.Wait())
		}
		for _, head := range heads {
			group.Go(func() error { return r.reapSeats(ctx, head, func(seat Seat) bool { return seat.Node == dead }) })
		}
	}
	return group.Wait()
}

// reclaim looks later at a seat that another node is to claim or to end, and takes
// it back if it is still there. That node may have died or given up, and such a
// seat never expires.
func (m *Mailbox) reclaim(given Seat) {
	r := m.router
	forsaken := func(seat Seat) bool {
		return seat.ID == given.ID && seat.Moves == given.Moves && (seat.Parked || seat.Ending)
	}
	r.Go(func(ctx context.Context) {
		if !pause.For(ctx, callTimeout) {
			return
		}
		_ = r.persist(ctx, "take back a session", func(ctx context.Context) error {
			head, err := storage.ReadHead(ctx, r.db, m.owner)
			if err != nil {
				return err
			}
			return r.reapSeats(ctx, head, forsaken)
		})
	})
}

// reapSeats takes over those of an account's seats that nobody looks after.
func (r *Router) reapSeats(ctx context.Context, head storage.Head, forsaken func(Seat) bool) error {
	doc, err := decodeRoll(head.Sessions)
	if err != nil || !slices.ContainsFunc(doc.Seats, forsaken) {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	m, err := r.open(ctx, doc.Account, head.Owner)
	if err != nil {
		return err
	}
	defer m.release()
	for {
		// Read again each time: the user may be back, and must not be sent offline.
		err := m.refresh(ctx)
		seat := m.Roll().find(forsaken)
		if err == nil && seat != nil {
			err = m.takeOver(ctx, *seat)
		}
		if errors.Is(err, storage.ErrGone) {
			return nil
		}
		if err != nil || seat == nil {
			return err
		}
	}
}

func (m *Mailbox) takeOver(ctx context.Context, seat Seat) error {
	if seat.Parked {
		if err := m.claim(ctx, seat); !errors.Is(err, ErrNotResumable) {
			return err
		}
		err := m.refresh(ctx)
		if now := m.Roll().byID(seat.ID); err != nil || now == nil || *now != seat {
			return err // another node was quicker
		}
	}
	return m.bury(ctx, seat)
}
