package router

// A session moves between nodes through the database. The old node stops it,
// waits for its commits, stores a snapshot and marks the seat as parked. The new
// one claims the seat by compare-and-swap, or else the old one takes it back.
// After a crash there is no snapshot, and so no resumption: counts are never guessed.

import (
	"context"
	"encoding/json"
	"errors"

	"xmppd/internal/cluster"
	"xmppd/internal/jid"
	"xmppd/storage"
)

const snapshotNote = "snapshot"

// ErrNotResumable says that the session has ended, or that its node has died.
var ErrNotResumable = errors.New("router: the session cannot be resumed")

type snapshot struct {
	Presence string            `json:"presence,omitempty"`
	Unacked  []mark            `json:"unacked,omitempty"`
	Lag      lag               `json:"lag"`
	Spared   int64             `json:"spared,omitempty"`
	Features map[string][]byte `json:"features,omitempty"`
	Stream   []byte            `json:"stream"`
}

// A Reviver makes a stream with no connection from the state given to [Session.Park].
// It calls start once the session is this node's, and not at all if it loses the race.
type Reviver func(s *Session, state []byte) (stream Stream, start func(), err error)

// SetReviver lets this node carry on sessions from others.
func (r *Router) SetReviver(revive Reviver) { r.reviver = revive }

// Park takes the session off this node, for another to claim. The stream reads
// nothing more by now. state is called once nothing more is pushed either. After
// an error, the caller ends the session.
func (s *Session) Park(ctx context.Context, state func() []byte) error {
	err := errSessionOver
	s.ending.Do(func() {
		m := s.mailbox
		defer m.remove(s)
		if err = s.park(ctx, state); err != nil {
			_ = m.router.persist(m.router.ctx, "end a session", s.finish)
		}
	})
	return err
}

func (s *Session) park(ctx context.Context, state func() []byte) error {
	m, broken, features := s.mailbox, s.quiesce(), map[string][]byte{}
	for _, h := range m.router.lifecycle {
		if h.Save != nil {
			features[h.Name] = h.Save(s)
		}
	}
	m.mu.Lock()
	unseated := s.stopped
	s.stop()
	snap := snapshot{Presence: s.presence, Unacked: s.unacked, Lag: *s.lag, Spared: s.spared, Features: features}
	if b := s.lag.Backlog; b != nil {
		snap.Lag.Backlog = new(*b)
	}
	m.mu.Unlock()
	if broken != nil || unseated {
		return errors.Join(broken, errSessionOver)
	}
	snap.Stream = state()
	if err := errors.Join(m.save(ctx), s.Note(ctx, snapshotNote, cluster.Encode(snap))); err != nil {
		return err
	}
	err := s.changeSeat(ctx, func(seat *Seat) { seat.Parked, seat.Waiting = true, true })
	if errors.Is(err, errSessionOver) { // whoever ended it may have dropped the notes already
		_ = s.Note(ctx, snapshotNote, nil)
	}
	return err
}

// Resume returns the account's session with that [Session.ID], after fetching it
// from another node if need be.
func (r *Router) Resume(ctx context.Context, account jid.JID, owner storage.Owner, id string) (*Session, error) {
	m, err := r.open(ctx, account, owner)
	if err != nil {
		return nil, err
	}
	defer m.release()
	// Another node can be first to claim a parked session, and must then be asked in turn.
	var unanswered *Seat
	for steps := 4; ; steps-- {
		if s := m.session(id); s != nil && s.Seat().ID != "" {
			return s, nil
		}
		if steps == 0 {
			return nil, ErrNotResumable
		}
		if err := m.refresh(ctx); err != nil {
			return nil, err
		}
		switch seat := m.Roll().byID(id); {
		case seat == nil || seat.Ending:
			return nil, ErrNotResumable
		case seat.Parked:
			if err := m.claim(ctx, *seat); err != nil && !errors.Is(err, ErrNotResumable) {
				return nil, err
			}
		case unanswered != nil && unanswered.Moves == seat.Moves:
			return nil, ErrNotResumable
		case seat.Node != r.node.ID:
			// A node that does not answer may have parked the session and left.
			if errors.Is(m.call(ctx, *seat, callHandOver), cluster.ErrNoAnswer) {
				unanswered = new(*seat)
			}
		}
	}
}

// claim makes a parked session this node's, waiting for its client.
func (m *Mailbox) claim(ctx context.Context, parked Seat) error {
	r := m.router
	m.claiming.Lock()
	defer m.claiming.Unlock()
	addr, err := m.jid.WithResource(parked.Resource)
	if err != nil || m.session(parked.ID) != nil {
		return err
	}
	s := m.newSession(addr, parked.ID, nil)
	s.noted.Store(true)
	notes, err := s.Notes(ctx, snapshotNote)
	if err != nil {
		return err
	}
	var snap snapshot
	if json.Unmarshal(notes[""], &snap) != nil || r.reviver == nil {
		return ErrNotResumable
	}
	stream, start, err := r.reviver(s, snap.Stream)
	if err != nil {
		return err
	}
	s.stream, s.presence, s.unacked, s.spared, s.lag = stream, snap.Presence, snap.Unacked, snap.Spared, &snap.Lag
	for _, held := range s.lag.Held {
		s.lag.bytes += len(held.Item.XML)
	}
	// It has had its backlog, which takeSeat would otherwise bring again.
	s.seat = Seat{Available: parked.Available, Priority: parked.Priority}
	s.lag.running = true
	if _, err := r.open(ctx, m.jid, m.owner); err != nil {
		return err
	}
	switch seated, err := s.arrive(ctx, parked, snap.Features); {
	case !seated:
		s.ending.Do(func() { m.remove(s) })
		return err
	case err != nil:
		s.Close(err)
		return err
	}
	start()
	return nil
}

// arrive takes the seat, and restores the features. Meanwhile the session can be
// found, and asked to move on or to end: that waits until it is whole.
func (s *Session) arrive(ctx context.Context, parked Seat, features map[string][]byte) (seated bool, err error) {
	m := s.mailbox
	s.busy.Lock()
	defer s.busy.Unlock()
	m.add(s)
	err = m.unpark(parked)
	m.mu.Lock()
	if err != nil {
		s.stopped, s.unseated, s.lag = true, true, nil
		m.mu.Unlock()
		return false, err
	}
	s.lag.running = false
	if s.seat.receiving() && s.lag.Backlog == nil {
		s.takeBacklog(false) // a sibling may have left in the meantime
	}
	s.wake()
	m.mu.Unlock()
	// Each runs, whatever became of the others: it knows what the session's end must undo.
	for _, h := range m.router.lifecycle {
		if h.Restore != nil {
			err = errors.Join(err, h.Restore(ctx, s, features[h.Name]))
		}
	}
	if err != nil {
		m.mu.Lock()
		s.stop()
		m.mu.Unlock()
		return true, err
	}
	// A snapshot that stays is replaced by the next, or goes when the session ends.
	_ = s.Note(ctx, snapshotNote, nil)
	return true, nil
}

// unpark moves a seat to this node. It goes on until it knows the outcome: a seat
// that had moved unseen would have no session, and nobody to end it.
func (m *Mailbox) unpark(parked Seat) error {
	r, ours := m.router, parked
	ours.Node, ours.Parked, ours.Moves = r.node.ID, false, parked.Moves+1
	return r.persist(r.ctx, "take over a session", func(ctx context.Context) error {
		return m.changeRoll(ctx, 0, func(roll Roll) (Roll, error) {
			seat := roll.byID(parked.ID)
			if seat == nil || seat.Ending || *seat != parked && *seat != ours {
				return nil, ErrNotResumable
			}
			*seat = ours
			return roll, nil
		})
	})
}
