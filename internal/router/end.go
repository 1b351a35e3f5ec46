package router

import (
	"context"
	"errors"
	"strings"

	"xmppd/internal/jid"
	"xmppd/internal/stanza"
	"xmppd/storage"
)

// End ends the session, and returns when every node can know it. While the
// database is away that takes long. It must not be called from a handler or hook.
func (s *Session) End() {
	s.ending.Do(func() {
		m, r := s.mailbox, s.mailbox.router
		_ = s.quiesce()
		m.mu.Lock()
		s.stop()
		unseated := s.unseated
		m.mu.Unlock()
		for _, item := range s.unsent() {
			r.Unanswered(item)
		}
		if !unseated {
			_ = r.persist(r.ctx, "end a session", s.finish)
		}
		m.remove(s)
	})
}

// quiesce takes nothing more from the client, and waits for what it has sent.
func (s *Session) quiesce() error {
	s.busy.Lock()
	s.over = true
	s.busy.Unlock()
	return s.queue.Wait()
}

// unsent takes what waited behind the log for a session that has stopped.
func (s *Session) unsent() (items []Item) {
	s.mailbox.mu.Lock()
	defer s.mailbox.mu.Unlock()
	for _, held := range s.lag.Held {
		items = append(items, held.Item)
	}
	s.lag.Held = nil // the connection keeps the session in memory while it closes
	return items
}

// Unanswered is for an item that its session will never confirm. If it is a
// request, its sender gets an error (XEP-0198 §4).
func (r *Router) Unanswered(item Item) {
	if item.Kind != Query {
		return
	}
	if request, err := item.Stanza(); err == nil && !request.From.IsZero() {
		r.Post(request.Fail(stanza.ErrServiceUnavailable))
	}
}

// finish runs the hooks before it frees the seat, so that a crash in between
// leaves them to be run again.
func (s *Session) finish(ctx context.Context) (err error) {
	m, r := s.mailbox, s.mailbox.router
	defer r.survive(&err)
	if !r.node.Leased() {
		return errNotLeased // another node may be ending it, or its successor may be online
	}
	if replaced, err := s.replaced(ctx); err != nil || replaced {
		return err
	}
	var panicked error
	for _, h := range r.lifecycle {
		if h.End == nil {
			continue
		}
		if err := r.runEnd(ctx, h, s); final(err) {
			panicked = err // the other hooks must still run, and the seat be freed
		} else if err != nil {
			return err
		}
	}
	m.mu.Lock()
	p, _ := m.unsaved()
	m.mu.Unlock()
	if !p.OnlyCursor() {
		if err := m.save(ctx); err != nil {
			return err
		}
	}
	if err := s.dropNotes(ctx); err != nil {
		return err
	}
	return errors.Join(panicked, m.changeRoll(ctx, p.Delivered, func(roll Roll) (Roll, error) { return roll.without(s.id), nil }))
}

// replaced reports that another node is ending the session, carries it on or has
// given its resource away. Its end could then take the successor offline.
func (s *Session) replaced(ctx context.Context) (bool, error) {
	m, node := s.mailbox, s.mailbox.router.node
	if node.Alone() || s.Ghost() { // a ghost's seat has just been marked
		return false, nil
	}
	head, err := storage.ReadHead(ctx, m.router.db, m.owner)
	if err == nil {
		err = m.adopt(ctx, head)
	}
	if errors.Is(err, storage.ErrGone) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	// The mailbox's own roll may be from before a failover of the database.
	doc, err := decodeRoll(head.Sessions)
	seat := doc.Seats.At(s.jid.Resource())
	if seat == nil || seat.ID != s.id || seat.Node != node.ID {
		return seat != nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	s.reclaimIfMarked(seat)
	return seat.Ending, nil
}

func (r *Router) runEnd(ctx context.Context, h SessionHooks, s *Session) (err error) {
	defer r.survive(&err)
	return h.End(ctx, s)
}

// evict ends the session in a seat, wherever it is.
func (m *Mailbox) evict(ctx context.Context, seat Seat) error {
	if !seat.Parked && m.call(ctx, seat, callEnd) == nil {
		return nil
	}
	return m.bury(ctx, seat)
}

var errSeatMoved = errors.New("router: the seat has moved")

// bury ends a session whose node cannot, unless it has moved meanwhile: the caller
// looks again. The seat is marked first, or a node that only stalled could still
// hand on a session that is out of half of its rooms.
func (m *Mailbox) bury(ctx context.Context, seat Seat) error {
	if !m.router.node.Leased() {
		return errNotLeased // this node is the one that is cut off
	}
	addr, err := m.jid.WithResource(seat.Resource)
	if err != nil {
		return err
	}
	err = m.changeRoll(ctx, 0, func(roll Roll) (Roll, error) {
		now := roll.byID(seat.ID)
		if now == nil || now.Moves != seat.Moves || now.Parked != seat.Parked {
			return nil, errSeatMoved
		}
		now.Ending = true
		seat = *now
		return roll, nil
	})
	if errors.Is(err, errSeatMoved) {
		return nil
	} else if err != nil {
		return err
	}
	ghost := m.newSession(addr, seat.ID, nil)
	ghost.seat, ghost.stopped, ghost.over = seat, true, true
	ghost.noted.Store(true)
	return ghost.finish(ctx)
}

const noticeDisconnect = "disconnect"

// Disconnect closes the session at addr or, if that is bare, all of the
// account's, on any node. They cannot be resumed.
func (r *Router) Disconnect(addr jid.JID, reason *stanza.StreamError) {
	r.Notify(addr, noticeDisconnect, strings.Join([]string{addr.Resource(), reason.Condition, reason.Text}, "\n"))
}

func (m *Mailbox) disconnect(data string) {
	resource, rest, _ := strings.Cut(data, "\n")
	condition, text, _ := strings.Cut(rest, "\n")
	for _, s := range m.Sessions() {
		if resource == "" || resource == s.jid.Resource() {
			s.Close(&stanza.StreamError{Condition: condition, Text: text})
		}
	}
}
