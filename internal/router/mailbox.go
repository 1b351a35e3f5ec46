package router

// A mailbox follows one account's log. It delivers rows strictly by number:
// the next is delivered, an old one dropped, and for a later one it first reads
// the gap from the log. Events that arrive meanwhile wait, and keep their order.

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"xmppd/internal/cluster"
	"xmppd/internal/jid"
	"xmppd/internal/stanza"
	"xmppd/storage"
)

const (
	// pageRows is how many rows are read from the log at a time.
	pageRows = 200
	// These bound the events that wait for a repair, as during an outage.
	maxHeld      = 4096
	maxHeldBytes = 8 << 20
)

// A Mailbox is an account with a session on this node.
type Mailbox struct {
	slots
	router  *Router
	jid     jid.JID
	owner   storage.Owner
	account atomic.Pointer[Account]
	roster  atomic.Int64 // written under mu

	users        int // guarded by router.mu
	subscription cluster.Subscription
	swapping     sync.Mutex // one change of the roll at a time
	claiming     sync.Mutex // one claim of a parked session at a time

	mu        sync.Mutex
	loaded    bool
	sessions  []*Session // replaced, never changed
	seq       int64      // the last row delivered
	roll      Roll       // replaced, never changed
	rollNo    int64
	stored    string // roll, as the head has it
	held      []event
	heldBytes int
	progress  progress
}

// Mailbox returns the mailbox of a bare address, or nil if it has no session here.
func (r *Router) Mailbox(account jid.JID) *Mailbox {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.mailboxes[account]
}

// Mailboxes returns every mailbox on this node.
func (r *Router) Mailboxes() []*Mailbox {
	r.mu.RLock()
	defer r.mu.RUnlock()
	all := make([]*Mailbox, 0, len(r.mailboxes))
	for _, m := range r.mailboxes {
		all = append(all, m)
	}
	return all
}

// Account returns the account, as of the last change that this node has heard of.
func (m *Mailbox) Account() *Account { return m.account.Load() }

// RosterVersion returns [storage.Head.Roster], from the last head that the mailbox saw.
func (m *Mailbox) RosterVersion() int64 { return m.roster.Load() }

// Sessions returns the account's sessions on this node. The result must not be changed.
func (m *Mailbox) Sessions() []*Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.sessions
}

// Roll returns the account's sessions on all nodes. The result must not be changed.
func (m *Mailbox) Roll() Roll {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.roll
}

// allHere reports that no other node has a session of the account, as far as this one has heard.
func (m *Mailbox) allHere() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.held == nil && m.roll.node() == m.router.node.ID
}

func (r *Router) newMailbox(account jid.JID, owner storage.Owner) *Mailbox {
	m := &Mailbox{router: r, jid: account, owner: owner}
	m.account.Store(&Account{JID: account, Owner: owner})
	return m
}

// open returns the account's mailbox, listening. The caller must release it.
func (r *Router) open(ctx context.Context, account jid.JID, owner storage.Owner) (*Mailbox, error) {
	r.mu.Lock()
	m := r.mailboxes[account]
	if m != nil && m.owner != owner { // the name has a new account
		defer m.close(errAccountGone)
		m = nil
	}
	if m == nil {
		m = r.newMailbox(account.Clone(), owner)
		var err error
		// Nobody can publish to a node that is alone, and a subscription has its cost.
		if !r.node.Alone() {
			if m.subscription, err = r.node.Subscribe(accountTopic(account), r.listener); err != nil {
				r.mu.Unlock()
				return nil, err
			}
		}
		r.mailboxes[m.jid] = m
	}
	m.users++
	r.mu.Unlock()
	if err := r.node.Flush(ctx); err != nil {
		m.release()
		return nil, err
	}
	return m, nil
}

func (m *Mailbox) release() {
	r := m.router
	r.mu.Lock()
	defer r.mu.Unlock()
	if m.users--; m.users == 0 {
		m.subscription.Cancel()
		if r.mailboxes[m.jid] == m {
			delete(r.mailboxes, m.jid)
		}
	}
}

var (
	errAccountGone = stanza.StreamNotAuthorized.WithText("The account has been deleted.")
	errReplaced    = stanza.StreamConflict.WithText("Another connection has taken this session's place.")
)

// close ends every session here.
func (m *Mailbox) close(reason error) {
	for _, s := range m.Sessions() {
		s.Close(reason)
	}
}

func (m *Mailbox) learn(a *Account) {
	if a.Owner != m.owner {
		m.close(errAccountGone)
		return
	}
	for old := m.Account(); old.version < a.version && !m.account.CompareAndSwap(old, a); {
		old = m.Account()
	}
}

// post takes an event. It never blocks, and keeps no pointer to ev itself.
func (m *Mailbox) post(ev *event) {
	if ev.Notice != nil {
		if receive := m.router.notices[ev.Notice.Kind]; receive != nil {
			receive(m, ev.Notice.Data)
		}
		return
	}
	if ev.Owner != 0 && ev.Owner != m.owner {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.held == nil && !m.behind(ev):
		m.deliver(ev)
	case m.held == nil:
		m.held, m.heldBytes = []event{*ev}, ev.size()
		m.router.Go(m.repair)
	case len(m.held) < maxHeld && m.heldBytes < maxHeldBytes: // what is dropped is in the log, or was never promised
		m.held, m.heldBytes = append(m.held, *ev), m.heldBytes+ev.size()
	}
}

func (m *Mailbox) behind(ev *event) bool {
	return !m.loaded || ev.Seq > m.seq || ev.Roll > m.rollNo || ev.Version > m.Account().version
}

func (m *Mailbox) deliver(ev *event) {
	switch {
	case ev.session != nil:
		ev.session.offer(ev.Transient.Item)
	case ev.Transient != nil:
		m.deliverTransient(ev.Transient)
	case ev.Row != nil && ev.Row.Seq == m.seq+1:
		m.deliverRow(ev.Row)
		if ev.Row.Flags&storage.Pending != 0 {
			m.router.metrics.delivery.Observe(time.Since(time.UnixMicro(ev.Row.Time)).Seconds())
		}
	}
}

// repair works through the held events.
func (m *Mailbox) repair(ctx context.Context) {
	for {
		m.mu.Lock()
		for len(m.held) > 0 && !m.behind(&m.held[0]) {
			m.deliver(&m.held[0])
			m.held, m.heldBytes = m.held[1:], m.heldBytes-m.held[0].size()
		}
		if len(m.held) == 0 {
			m.held = nil
			m.mu.Unlock()
			return
		}
		ev := m.held[0]
		m.mu.Unlock()
		err := m.router.persist(ctx, "read an account's log", func(ctx context.Context) error { return m.catchUpTo(ctx, &ev) })
		m.mu.Lock()
		// The database has had its say, even if that is less than the event claims.
		m.held[0].Seq, m.held[0].Roll, m.held[0].Version = 0, 0, 0
		if err != nil {
			m.held = m.held[:0]
		}
		m.mu.Unlock()
		if final(err) {
			m.close(errAccountGone)
		}
	}
}

func (m *Mailbox) catchUpTo(ctx context.Context, ev *event) error {
	r := m.router
	head, err := storage.ReadHead(ctx, r.db, m.owner)
	if err == nil {
		err = m.adoptRoll(ctx, head)
	}
	for last := min(ev.Seq, head.Seq); err == nil; {
		m.mu.Lock()
		after := m.seq
		m.mu.Unlock()
		if after >= last {
			break
		}
		var rows []storage.Row
		if rows, err = storage.ReadRows(ctx, r.db, m.owner, after, last, pageRows); err != nil {
			break
		}
		r.metrics.gaps.Inc()
		m.mu.Lock()
		for i := range rows {
			m.deliverRow(&rows[i])
		}
		if len(rows) < pageRows {
			m.seq = last
		}
		m.mu.Unlock()
	}
	return err
}

// refresh reads the head, and adopts it.
func (m *Mailbox) refresh(ctx context.Context) error {
	head, err := storage.ReadHead(ctx, m.router.db, m.owner)
	if err != nil {
		return err
	}
	return m.adopt(ctx, head)
}

// adopt brings the mailbox up to a head that was just read.
func (m *Mailbox) adopt(ctx context.Context, head storage.Head) error {
	err := m.adoptRoll(ctx, head)
	if err == nil {
		m.post(&event{Seq: head.Seq})
	}
	return err
}

func (m *Mailbox) adoptRoll(ctx context.Context, head storage.Head) error {
	if head.Version > m.Account().version {
		a, err := readAccount(ctx, m.router.db, m.jid)
		if errors.Is(err, ErrNoAccount) {
			return storage.ErrGone
		} else if err != nil {
			return err
		}
		m.learn(a)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.progress.learn(head)
	m.roster.Store(max(m.roster.Load(), head.Roster))
	if !m.loaded {
		m.seq = head.Seq
	} else if head.Roll <= m.rollNo {
		return nil
	}
	doc, err := decodeRoll(head.Sessions)
	if err != nil {
		return err
	}
	before := m.roll
	m.loaded, m.roll, m.rollNo, m.stored = true, doc.Seats, head.Roll, head.Sessions
	// Rows that were another session's may be ours now.
	orphans := slices.ContainsFunc(before, func(was Seat) bool {
		now := m.roll.byID(was.ID)
		return now == nil || now.Available != was.Available || now.Priority != was.Priority
	})
	for _, s := range m.sessions {
		s.takeSeat(m.roll.byID(s.id), head, orphans)
	}
	return nil
}
