package router

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"xmppd/internal/cluster"
	"xmppd/internal/jid"
)

// What one node asks of another about a session that is there.
const (
	callEnd      = "session.end"
	callHandOver = "session.handover"
	callSave     = "session.save"
)

// callTimeout is how long a login waits for a node that may be frozen.
const callTimeout = 3 * time.Second

var errNoSession = errors.New("router: no such session on this node")

type sessionCall struct {
	Account jid.JID `json:"account"`
	Session string  `json:"session"`
}

func (m *Mailbox) call(ctx context.Context, seat Seat, subject string) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	_, err := m.router.node.Call(ctx, seat.Node, subject, cluster.Encode(sessionCall{m.jid, seat.ID}))
	return err
}

func (r *Router) serveNodes() {
	for subject, serve := range map[string]func(context.Context, *Session) error{
		callEnd: func(_ context.Context, s *Session) error {
			s.Close(errReplaced)
			s.End()
			return nil
		},
		callHandOver: func(ctx context.Context, s *Session) error {
			err := s.stream.HandOver(ctx)
			if err == nil {
				s.mailbox.reclaim(s.Seat())
			}
			return err
		},
		callSave: func(ctx context.Context, s *Session) error { return s.mailbox.save(ctx) },
	} {
		r.node.Handle(subject, func(ctx context.Context, data []byte) ([]byte, error) {
			var call sessionCall
			if err := json.Unmarshal(data, &call); err != nil {
				return nil, err
			}
			if m := r.Mailbox(call.Account); m != nil {
				if s := m.session(call.Session); s != nil {
					return nil, serve(ctx, s)
				}
			}
			return nil, errNoSession
		})
	}
}

// askToSave has the account's other nodes save their progress. If one does not,
// the backlog only repeats what its sessions got in the last seconds.
func (m *Mailbox) askToSave(ctx context.Context, roll Roll) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout/3)
	defer cancel()
	asked := map[int64]bool{m.router.node.ID: true}
	for _, seat := range roll {
		if !asked[seat.Node] && !seat.Parked {
			asked[seat.Node] = true
			_ = m.call(ctx, seat, callSave)
		}
	}
}
