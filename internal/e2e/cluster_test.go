package e2e_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"xmppd/internal/e2e"
	"xmppd/internal/node"
	"xmppd/internal/router"
)

func TestUsersOfAKilledNodeGoOfflineAndLoseNothing(t *testing.T) {
	t.Parallel()
	srv := e2e.Cluster(t, 2)
	alice, bob, stranger := srv.Nodes[0].Login("alice"), srv.Nodes[1].Login("bob"), srv.Nodes[0].Login("stranger")
	alice.Befriend(bob)
	bob.Send(`<presence to='%s'/>`, stranger)
	stranger.Expect(`<presence from='%s'/>`, bob)
	bob.Manage()
	alice.Chat(bob.Bare, "not acknowledged")
	bob.Expect(`<message/>`)

	bob.Node.Kill()
	alice.Chat(bob, "meanwhile")

	alice.Expect(`<presence type='unavailable' from='%s'/>`, bob)
	stranger.Expect(`<presence type='unavailable' from='%s'/>`, bob)
	back, answer := alice.Node.TryResume(bob, 1)
	if !e2e.Matches(answer, `<failed h=''/>`) {
		t.Fatalf("got %s", answer)
	}
	back.BindResource("again")
	back.Send(`<presence/>`)
	expectBodies(t, back, "not acknowledged", "meanwhile")
}

func TestDrainedSessionsResumeElsewhereUnnoticed(t *testing.T) {
	t.Parallel()
	srv := e2e.Cluster(t, 3)
	alice, bob := srv.Nodes[0].Login("alice"), srv.Nodes[1].Login("bob")
	alice.Befriend(bob)
	bob.Manage()
	alice.Chat(bob.Bare, "before")
	bob.Expect(`<message/>`)

	bob.Node.Stop()
	bob.ExpectEnd("")
	alice.Chat(bob, "meanwhile")
	back, _ := srv.Nodes[1].TryResume(bob, 0)

	expectBodies(t, back, "before", "meanwhile")
	alice.ExpectNothing()
	back.Logout()
	alice.Expect(`<presence type='unavailable' from='%s'/>`, bob)
}

func TestSessionThatIsAskedToMoveOnWhileItArrivesStaysWhole(t *testing.T) {
	t.Parallel()
	srv := e2e.Cluster(t, 2)
	alice, parked := srv.Nodes[0].Login("alice").Manage(), make(chan error, 1)
	var once sync.Once
	srv.Nodes[1].Router().OnSession(router.SessionHooks{Name: "test", Restore: func(_ context.Context, s *router.Session, _ []byte) error {
		once.Do(func() {
			go func() { parked <- s.Stream().HandOver(t.Context()) }()
			time.Sleep(200 * time.Millisecond) // in which that must not happen
			if len(parked) > 0 {
				t.Error("the session was saved before it was restored")
			}
		})
		return nil
	}})

	survivor := srv.Nodes[1]
	alice.Node.Stop()

	if err := <-parked; err != nil {
		t.Fatal(err)
	}
	survivor.Resume(alice).Sync()
}

func TestDrainedSessionExpiresOnTheNodeThatAdoptedIt(t *testing.T) {
	t.Parallel()
	srv := e2e.Cluster(t, 2, resumeWithinASecond)
	alice, bob := srv.Login("alice"), srv.Login("bob")
	alice.Befriend(bob)

	bob.Manage().Node.Stop()

	alice.Expect(`<presence type='unavailable' from='%s'/>`, bob)
}

func TestSessionThatIsHandedOverTooLateStillExpires(t *testing.T) {
	t.Parallel()
	srv := e2e.Cluster(t, 2, resumeWithinASecond)
	alice, bob := srv.Login("alice"), srv.Login("bob")
	alice.Befriend(bob)
	stalled := make(chan struct{})
	bob.Manage().Node.Router().OnSession(router.SessionHooks{Name: "test", Save: func(*router.Session) []byte {
		<-stalled
		return nil
	}})

	_, answer := alice.Node.TryResume(bob, 0)
	close(stalled)

	if answer.Name != "failed" {
		t.Fatalf("got %s", answer)
	}
	alice.Expect(`<presence type='unavailable' from='%s'/>`, bob)
}

func TestStalledNodeCannotHandOnASessionThatAnotherIsEnding(t *testing.T) {
	t.Parallel()
	srv := e2e.Cluster(t, 2)
	stalling, other := srv.Nodes[0], srv.Nodes[1]
	bob := stalling.Login("bob/phone").Manage()
	session := stalling.Router().Mailbox(bob.JID.Bare()).Sessions()[0]
	stalled, ending, parked := make(chan struct{}), make(chan struct{}), make(chan error)
	stalling.Router().OnSession(router.SessionHooks{Name: "test", Save: func(*router.Session) []byte {
		close(stalled)
		select {
		case <-ending:
		case <-t.Context().Done():
		}
		return nil
	}})
	var once sync.Once
	other.Router().OnSession(router.SessionHooks{Name: "test", End: func(context.Context, *router.Session) error {
		once.Do(func() {
			close(ending)
			if <-parked == nil {
				t.Error("a session that is half ended was offered for resumption")
			}
		})
		return nil
	}})
	go func() { parked <- session.Stream().HandOver(t.Context()) }()
	<-stalled

	successor := other.Login("bob/phone")

	other.Login("alice").Chat(successor, "made it")
	expectBodies(t, successor, "made it")
}

func TestStalledNodeEndsASessionOnlyAfterAnotherHasFailedTo(t *testing.T) {
	t.Parallel()
	srv := e2e.Cluster(t, 2)
	stalling, other := srv.Nodes[0], srv.Nodes[1]
	bob := stalling.Login("bob/phone").Manage()
	session := stalling.Router().Mailbox(bob.JID.Bare()).Sessions()[0]
	stalled, failed := make(chan struct{}), make(chan struct{})
	stalling.Router().OnSession(router.SessionHooks{
		Name: "test",
		Save: func(*router.Session) []byte {
			close(stalled)
			select {
			case <-failed:
			case <-t.Context().Done():
			}
			return nil
		},
		End: func(_ context.Context, s *router.Session) error {
			if s == session {
				t.Error("its farewell could have overtaken the successor's presence")
			}
			return nil
		},
	})
	other.Router().OnSession(router.SessionHooks{Name: "test", End: func(_ context.Context, s *router.Session) error {
		if s.Ghost() {
			return errors.New("out of order")
		}
		return nil
	}})
	go func() { _ = session.Stream().HandOver(t.Context()) }()
	<-stalled

	successor := other.Connect("bob")
	successor.Send(`<iq type='set' id='b'><bind xmlns='urn:ietf:params:xml:ns:xmpp-bind'><resource>phone</resource></bind></iq>`)
	successor.Expect(`<iq type='error' id='b'/>`)
	close(failed)

	e2e.Eventually(t, "the seat is free", func() bool {
		roll, err := other.Router().Roll(t.Context(), session.Account())
		return err == nil && len(roll) == 0
	})
}

func TestSessionThatIsTakenBackDuringASlowClaimStillResumes(t *testing.T) {
	t.Parallel()
	srv := e2e.Cluster(t, 2)
	from, to := srv.Nodes[0], srv.Nodes[1]
	desk, phone := from.Login("bob/desk").Manage(), from.Login("bob/phone").Manage()
	onRestore := func(n *e2e.Node, do func()) {
		n.Router().OnSession(router.SessionHooks{Name: "test", Restore: func(context.Context, *router.Session, []byte) error {
			do()
			return nil
		}})
	}
	// An account's claims take turns, so the phone's waits behind the desk's.
	var claiming atomic.Bool
	takenBack := make(chan struct{})
	onRestore(from, sync.OnceFunc(func() { close(takenBack) }))
	onRestore(to, sync.OnceFunc(func() {
		claiming.Store(true)
		select {
		case <-takenBack:
		case <-t.Context().Done():
		}
	}))
	to.AskToResume(desk, 0)
	e2e.Eventually(t, "the desk's claim has begun", claiming.Load)

	resumed := to.Resume(phone)

	from.Login("alice").Chat(resumed, "made it")
	expectBodies(t, resumed, "made it")
}

func TestSingleNodeKeepsResumableSessionsOverARestart(t *testing.T) {
	t.Parallel()
	srv := e2e.Start(t)
	alice, bob, plain := srv.Login("alice"), srv.Login("bob"), srv.Login("carol")
	alice.Befriend(bob)
	alice.Manage()
	bob.Manage()

	old := srv.Nodes[0]
	old.Stop()
	plain.ExpectEnd("system-shutdown")
	restarted := old.Restart()

	alice = restarted.Resume(alice)
	alice.Chat(bob, "still there?")
	expectBodies(t, restarted.Resume(bob), "still there?")
	alice.Never(`<presence type='unavailable'/>`)
}

func TestSingleNodeDeliversAfterACrash(t *testing.T) {
	t.Parallel()
	srv := e2e.Start(t)
	alice, bob := srv.Login("alice"), srv.Login("bob/phone").Manage()
	alice.Chat(bob, "not acknowledged")
	bob.Expect(`<message/>`)

	old := srv.Nodes[0]
	old.Kill()

	expectBodies(t, old.Restart().Login("bob/laptop"), "not acknowledged")
}

func TestUnannouncedRowIsFoundByTheNextOrByTheSweep(t *testing.T) {
	t.Parallel()
	srv := e2e.Cluster(t, 2)
	alice, bob := srv.Login("alice"), srv.Login("bob")

	srv.AppendUnannounced(bob, "gap")
	alice.Chat(bob.Bare, "next")
	expectBodies(t, bob, "gap", "next")

	srv.AppendUnannounced(bob, "last")
	expectBodies(t, bob, "last")
}

func TestSecondNodeIsRefusedWithoutNATS(t *testing.T) {
	t.Parallel()
	cfg := e2e.Start(t).Nodes[0].Config
	cfg.Cluster.Node = "second"

	_, err := node.Start(context.Background(), cfg, slog.New(slog.DiscardHandler))

	if err == nil || !strings.Contains(err.Error(), "set cluster.nats") {
		t.Fatalf("got %v", err)
	}
}

func TestLateEndOfAReplacedSessionLeavesItsSuccessorOnline(t *testing.T) {
	t.Parallel()
	srv := e2e.Cluster(t, 2)
	alice, bob := srv.Login("alice"), srv.Login("bob/phone")
	alice.Befriend(bob)
	session := bob.Node.Router().Mailbox(bob.Bare).Sessions()[0]

	// What another node does for a new login while this one is frozen.
	_, err := srv.DB.Exec(t.Context(), `UPDATE heads SET sessions = replace(sessions, $2, 'successor'), roll = roll + 1 WHERE owner = $1`,
		session.Account().Owner, session.ID())
	if err != nil {
		t.Fatal(err)
	}
	bob.Logout()

	alice.Never(`<presence type='unavailable'/>`)
}

func TestSessionEndsAfterAFailoverToAReplicaThatWasBehind(t *testing.T) {
	t.Parallel()
	for name, seat := range map[string]string{
		"as it was":                     `"%s"`,
		"marked by a node that gave up": `"%s","e":true`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			srv := e2e.Cluster(t, 2)
			alice, bob := srv.Login("alice"), srv.Login("bob/phone")
			alice.Befriend(bob)
			session := bob.Node.Router().Mailbox(bob.Bare).Sessions()[0]

			_, err := srv.DB.Exec(t.Context(), `UPDATE heads SET sessions = replace(sessions, $2, $3), roll = roll - 1 WHERE owner = $1`,
				session.Account().Owner, `"`+session.ID()+`"`, fmt.Sprintf(seat, session.ID()))
			if err != nil {
				t.Fatal(err)
			}

			bob.ExpectEnd("reset")
			alice.Expect(`<presence type='unavailable' from='%s'/>`, bob)
			alice.Chat(bob, "are you back?")
			expectBodies(t, srv.Login("bob/phone"), "are you back?")
		})
	}
}
