package router

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"xmppd/internal/jid"
	"xmppd/internal/stanza"
	"xmppd/storage"
)

// A Stream is a session's way to its client. Push, Full, OwnBytes and Close are
// called under the mailbox's lock, so they neither block nor call back.
type Stream interface {
	// Push queues an item. The stream closes itself if too many pile up.
	Push(Item)
	// Full asks for no more rows until [Session.Drained].
	Full() bool
	// OwnBytes adds up [Item.OwnBytes] for all that the client has yet to confirm.
	OwnBytes() int
	// Holds reports whether the client has yet to confirm an item of that kind.
	Holds(Kind) bool
	// Close sees to it that the client is told why, and that [Session.End] is called.
	Close(reason error)
	// HandOver cuts the connection, if there is one, and calls [Session.Park].
	HandOver(ctx context.Context) error
}

// A Session is a bound resource on this node. It can outlive its connection.
type Session struct {
	slots
	mailbox *Mailbox
	jid     jid.JID
	id      string
	stream  Stream // nil for a ghost
	queue   Queue
	noted   atomic.Bool

	// busy is held while a stanza is taken, so that none is after the end.
	busy   sync.Mutex
	over   bool
	ending sync.Once

	// The rest is guarded by the mailbox's lock.
	seat     Seat   // zero until the roll has it
	presence string // the last available one, with no "to"
	unacked  []mark
	lag      *lag
	spared   int64
	stopped  bool // gets nothing more
	unseated bool // another node has ended it
}

var errSessionOver = errors.New("router: the session has ended")

// JID returns the full address.
func (s *Session) JID() jid.JID { return s.jid }

// ID is unguessable, never used again, and the same on every node that the session moves to.
func (s *Session) ID() string { return s.id }

// Account returns the session's account.
func (s *Session) Account() *Account { return s.mailbox.Account() }

// Mailbox returns what the account's sessions on this node share.
func (s *Session) Mailbox() *Mailbox { return s.mailbox }

// Stream returns the stream that the session was bound or revived with.
func (s *Session) Stream() Stream { return s.stream }

// Ghost reports that the session's own node is gone, and this one is only ending
// it. Its slots are then empty; its seat and its notes are as they were.
func (s *Session) Ghost() bool { return s.stream == nil }

// Seat returns the session's state as other nodes know it.
func (s *Session) Seat() Seat {
	s.mailbox.mu.Lock()
	defer s.mailbox.mu.Unlock()
	return s.seat
}

// Send queues a stanza for the client. It never blocks, and applies no block list.
func (s *Session) Send(st stanza.Stanza) { s.Deliver(NewItem(st)) }

// sendFirst overtakes what waits for the log, as an acknowledgement does. It
// reports false if the session gets nothing more.
func (s *Session) sendFirst(item Item) bool {
	s.mailbox.mu.Lock()
	defer s.mailbox.mu.Unlock()
	if !s.stopped {
		s.stream.Push(item)
	}
	return !s.stopped
}

// Deliver is Send for a stanza that is serialised already.
func (s *Session) Deliver(item Item) {
	m := s.mailbox
	m.mu.Lock()
	if m.held == nil {
		s.offer(item)
		m.mu.Unlock()
		return
	}
	m.mu.Unlock()
	m.post(&event{session: s, Transient: &transient{Item: item}})
}

// Relay is Deliver for a service that keeps its own order, which the account's
// log need not hold up. It reports whether the session is waiting to be resumed.
func (s *Session) Relay(items ...Item) (waiting bool) {
	s.mailbox.mu.Lock()
	defer s.mailbox.mu.Unlock()
	for _, item := range items {
		s.offer(item)
	}
	return s.seat.Waiting
}

// Close ends the session soon, and tells the client why. It never blocks.
func (s *Session) Close(reason error) {
	if !s.Ghost() {
		s.stream.Close(reason)
	}
}

// Submit is [Queue.Submit] for a stanza from the client, whose From is the session's.
func (s *Session) Submit(st stanza.Stanza) error {
	return s.exclusively(func() error { return s.queue.Submit(st) })
}

// Refuse is [Queue.Refuse].
func (s *Session) Refuse(st stanza.Stanza, cause error) error {
	return s.exclusively(func() error { return s.queue.Refuse(st, cause) })
}

// After is [Queue.After].
func (s *Session) After(then func()) { s.queue.After(then) }

// Settle is [Queue.Wait].
func (s *Session) Settle() error { return s.queue.Wait() }

func (s *Session) exclusively(do func() error) error {
	s.busy.Lock()
	defer s.busy.Unlock()
	if s.over {
		return errSessionOver
	}
	return do()
}

// Presence returns the session's last available presence, to be addressed with
// [Item.For]. ok is false if it is not available.
func (s *Session) Presence() (item Item, ok bool) {
	s.mailbox.mu.Lock()
	defer s.mailbox.mu.Unlock()
	return Item{XML: s.presence, Kind: State, From: s.jid.String()}, s.presence != ""
}

// SetPresence records an available or unavailable presence that has no "to". The
// first with a priority of 0 or more brings the backlog.
func (s *Session) SetPresence(ctx context.Context, presence stanza.Stanza) error {
	var xml string
	var priority int64
	if presence.Type() == "" {
		// What is no number counts as 0, and what is out of range as the nearest.
		priority, _ = strconv.ParseInt(strings.TrimSpace(presence.ChildText(stanza.NS, "priority")), 10, 8)
		xml = presence.XML()
	}
	if err := s.changeSeat(ctx, func(seat *Seat) { seat.Available, seat.Priority = xml != "", int8(priority) }); err != nil {
		return err
	}
	s.mailbox.mu.Lock()
	defer s.mailbox.mu.Unlock()
	s.presence = xml
	return nil
}

// SetCarbons turns carbons on or off (XEP-0280).
func (s *Session) SetCarbons(ctx context.Context, on bool) error {
	return s.changeSeat(ctx, func(seat *Seat) { seat.Carbons = on })
}

// SetWaiting records that the session has lost its connection, or has one again.
func (s *Session) SetWaiting(ctx context.Context, waiting bool) error {
	return s.exclusively(func() error {
		err := s.changeSeat(ctx, func(seat *Seat) { seat.Waiting = waiting })
		for _, h := range s.mailbox.router.lifecycle {
			if waiting && h.Detach != nil {
				h.Detach(ctx, s)
			}
		}
		return err
	})
}

func (s *Session) changeSeat(ctx context.Context, change func(*Seat)) error {
	was := s.Seat()
	wanted := was
	if change(&wanted); wanted == was {
		return nil
	}
	return s.mailbox.changeRoll(ctx, 0, func(roll Roll) (Roll, error) {
		seat := roll.byID(s.id)
		if seat == nil || seat.Ending || seat.Node != was.Node {
			return nil, errSessionOver
		}
		change(seat)
		return roll, nil
	})
}

// takeSeat applies a new roll, under the mailbox's lock. orphans says that rows
// may have lost the session that they were for.
func (s *Session) takeSeat(seat *Seat, head storage.Head, orphans bool) {
	m := s.mailbox
	if seat == nil || seat.Node != m.router.node.ID {
		if s.seat.ID != "" && !s.stopped {
			s.stop()
			s.unseated = true
			s.stream.Close(errReplaced)
		}
		return
	}
	s.reclaimIfMarked(seat)
	// A parked seat still names the node that it left, which may yet fail to take it back.
	if s.stopped || seat.Parked {
		return
	}
	if seat.Ending {
		s.stop()
		s.stream.Close(errReplaced)
		return
	}
	for _, sibling := range m.sessions {
		sibling.advance()
	}
	first := seat.receiving() && !s.seat.receiving()
	waiting := head.Waiting || m.progress.skipped != nil
	s.seat = *seat
	switch {
	case first && (waiting || m.progress.cursor < m.seq):
		s.takeBacklog(true)
	case orphans && waiting && seat.receiving():
		s.takeBacklog(false)
	}
}

// reclaimIfMarked needs the mailbox's lock. It acts once, since each attempt to
// end a marked seat writes the roll again.
func (s *Session) reclaimIfMarked(seat *Seat) {
	if seat.Ending && !s.seat.Ending {
		s.seat.Ending = true
		s.mailbox.reclaim(*seat)
	}
}

// stop needs the mailbox's lock. The session is behind its mailbox from then on.
func (s *Session) stop() {
	s.advance()
	s.stopped = true
	s.fallBehind()
}
