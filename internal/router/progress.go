package router

// What has been delivered is kept as a cursor, not row by row: it is the furthest
// position of any receiving session. Only the exceptions are written to rows. A
// session that passes over a row that is a sibling's flags it as waiting, and the
// sibling settles it. All of this is saved lazily, so a crash repeats rows rather
// than losing them.

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"xmppd/storage"
)

const saveInterval = 2 * time.Second

// A mark is a row that a session has been given and has not confirmed.
type mark struct {
	Seq int64 `json:"seq"`
	// Settle says that moving the cursor would not take the row off the backlog.
	Settle bool `json:"settle,omitempty"`
	// Copy says that it went as a carbon.
	Copy   bool `json:"copy,omitempty"`
	Urgent bool `json:"urgent,omitempty"`
}

// progress is what a mailbox has yet to save.
type progress struct {
	cursor, saved    int64
	skipped, settled map[int64]struct{}
	listed           bool // in saver.dirty
}

func (p *progress) learn(head storage.Head) {
	p.saved = max(p.saved, head.Delivered)
	p.cursor = max(p.cursor, p.saved)
}

func (p *progress) skip(seq int64)   { p.skipped = including(p.skipped, seq) }
func (p *progress) settle(seq int64) { p.settled = including(p.settled, seq) }

func including(set map[int64]struct{}, seq int64) map[int64]struct{} {
	if set == nil {
		set = map[int64]struct{}{}
	}
	set[seq] = struct{}{}
	return set
}

func excluding(set map[int64]struct{}, seqs []int64) map[int64]struct{} {
	for _, seq := range seqs {
		delete(set, seq)
	}
	if len(set) == 0 {
		return nil
	}
	return set
}

// Received confirms the oldest n [Logged] items that the stream was given. The
// client has acknowledged them or, without XEP-0198, they have been written.
func (s *Session) Received(n int) {
	m := s.mailbox
	m.mu.Lock()
	defer m.mu.Unlock()
	if s.stopped || n == 0 {
		return
	}
	for _, k := range s.unacked[:n] {
		if k.Settle || !k.Copy && !s.seat.receiving() {
			m.progress.settle(k.Seq)
		}
	}
	// Senders are refused by the saved cursor, which must not trail by a whole cap.
	if s.unacked[n-1].Seq-m.progress.saved > m.router.limits.StrangerBacklog/4 {
		m.router.saver.hurry()
	}
	if s.unacked = s.unacked[n:]; len(s.unacked) == 0 {
		s.unacked = nil
	}
	m.touch()
}

// AwaitsUrgent reports whether the client has yet to confirm a message that is
// worth waking it for. It asks the log only if that has rows yet to be offered.
func (s *Session) AwaitsUrgent(ctx context.Context) (bool, error) {
	m := s.mailbox
	m.mu.Lock()
	given := slices.ContainsFunc(s.unacked, func(k mark) bool { return k.Urgent })
	read, behind := m.seq, m.held != nil
	if s.seat.ID == "" && m.roll.byID(s.id) == nil { // its bind stored no seat, so it has no place in the log
		behind = false
	} else if s.lag != nil {
		read, behind = s.lag.Read, true
	}
	m.mu.Unlock()
	if given || !behind {
		return given, nil
	}
	return hasUrgentAfter(ctx, m.router.db, m.owner, read)
}

// advance moves the cursor up to the session's position: the row up to which it
// has confirmed all that it was offered.
func (s *Session) advance() {
	if !s.seat.receiving() || s.stopped {
		return
	}
	m := s.mailbox
	position := m.seq
	if l := s.lag; l != nil && l.Backlog != nil && l.Backlog.All {
		position = l.Backlog.After
	} else if l != nil {
		position = l.Read
	}
	for _, k := range s.unacked {
		position = min(position, k.Seq-1)
	}
	m.progress.cursor = max(m.progress.cursor, position)
}

// unsaved needs m.mu. Marks stay until they are saved, so that no concurrent save
// can move the cursor without them.
func (m *Mailbox) unsaved() (p storage.Progress, due bool) {
	for _, s := range m.sessions {
		s.advance()
	}
	p = storage.Progress{
		Owner: m.owner, Delivered: m.progress.cursor, Discard: m.progress.settled != nil,
		Skipped: slices.Collect(maps.Keys(m.progress.skipped)), Settled: slices.Collect(maps.Keys(m.progress.settled)),
	}
	return p, p.Delivered > m.progress.saved || !p.OnlyCursor()
}

func (m *Mailbox) saved(p storage.Progress) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.progress.saved = max(m.progress.saved, p.Delivered)
	m.progress.skipped, m.progress.settled = excluding(m.progress.skipped, p.Skipped), excluding(m.progress.settled, p.Settled)
}

func (m *Mailbox) save(ctx context.Context) error {
	m.mu.Lock()
	p, due := m.unsaved()
	m.mu.Unlock()
	if !due {
		return nil
	}
	err := m.router.db.SaveProgress(ctx, []storage.Progress{p})
	if err == nil {
		m.saved(p)
	}
	return err
}

// saver saves the progress of all mailboxes together.
type saver struct {
	mu     sync.Mutex
	dirty  []*Mailbox
	urgent chan struct{}
}

func (s *saver) hurry() {
	select {
	case s.urgent <- struct{}{}:
	default:
	}
}

// touch needs m.mu.
func (m *Mailbox) touch() {
	if saver := &m.router.saver; !m.progress.listed {
		m.progress.listed = true
		saver.mu.Lock()
		saver.dirty = append(saver.dirty, m)
		saver.mu.Unlock()
	}
}

func (r *Router) keepSaving(ctx context.Context) {
	tick := time.NewTicker(saveInterval)
	defer tick.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		case <-r.saver.urgent:
		}
		r.saver.mu.Lock()
		dirty := r.saver.dirty
		r.saver.dirty = nil
		r.saver.mu.Unlock()
		for some := range slices.Chunk(dirty, 500) {
			_ = r.persist(ctx, "save what was delivered", func(ctx context.Context) error { return r.saveAll(ctx, some) })
		}
	}
}

func (r *Router) saveAll(ctx context.Context, mailboxes []*Mailbox) error {
	var all []storage.Progress
	of := map[storage.Owner]*Mailbox{}
	for _, m := range slices.Backward(mailboxes) { // an account's last mailbox saved as it closed
		m.mu.Lock()
		p, due := m.unsaved()
		m.progress.listed = false
		m.mu.Unlock()
		if due && of[m.owner] == nil {
			all, of[m.owner] = append(all, p), m
		}
	}
	if err := r.db.SaveProgress(ctx, all); err != nil {
		return err
	}
	for _, p := range all {
		of[p.Owner].saved(p)
	}
	return nil
}
