package pubsub_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"xmppd/internal/config"
	"xmppd/internal/e2e"
)

func filler(bytes int) string {
	return `<note xmlns='urn:example:note'>` + strings.Repeat("x", bytes) + `</note>`
}

func repeat(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func bigStanzas(cfg *config.Config) { cfg.Limits.StanzaBytes = 900 << 10 }

func TestSizesAreLimited(t *testing.T) {
	t.Parallel()
	alice := login(t, e2e.Start(t, bigStanzas), "alice")
	alice.fails(publish(service, "n", "1", filler(512<<10)), "not-acceptable payload-too-big")
	alice.fails(publish(service, strings.Repeat("n", 513), "1", note), "not-acceptable")
	alice.fails(publish(service, "n", strings.Repeat("1", 1025), note), "not-acceptable")
	alice.fails(create(service, "n", "title="+strings.Repeat("t", 8<<10)), "not-acceptable")
	alice.lists(disco(nsItems, service, ""), "node")

	for i := range 3 {
		alice.does(publish(service, "n", strconv.Itoa(i), filler(200<<10)))
	}
	alice.sees(items(service, "n"), `<pubsub><set><first>1</first><last>2</last><count>3</count></set></pubsub>`)
}

func TestNodesAndTheirBytesAreLimitedByCreator(t *testing.T) {
	t.Parallel()
	srv := e2e.Start(t)
	alice, bob := login(t, srv, "alice"), login(t, srv, "bob")
	alice.does(publish(service, "n", "1", filler(1000)))
	// 998 more nodes, which leave some 5 KB of the 32 MiB.
	_, err := srv.DB.Exec(t.Context(), `WITH RECURSIVE numbers (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 998)
		INSERT INTO pubsub_nodes SELECT owner, node || i, creator, created, config, listed, 0, 33615 FROM pubsub_nodes, numbers`)
	if err != nil {
		t.Fatal(err)
	}

	alice.does(create(service, "last"))
	alice.fails(create(service, "more"), "not-allowed max-nodes-exceeded")
	alice.does(publish(service, "n", "2", filler(5000)))
	alice.fails(publish(service, "n", "3", filler(5000)), "policy-violation")
	alice.does(retract(service, "n", "2"))
	alice.does(publish(service, "n", "3", filler(5000)))
	alice.lists(items(service, "n"), "id", "1", "3")
	alice.does(publish(alice.Bare, "n", "1", filler(10_000)))
	bob.does(publish(service, "more", "1", filler(10_000)))
}

func TestMembersAreLimited(t *testing.T) {
	t.Parallel()
	srv := e2e.Start(t)
	alice := login(t, srv, "alice")
	alice.does(create(service, "n"))
	for i := range 16 {
		alice.does(subscribe(service, "n", "alice@localhost/"+strconv.Itoa(i)))
	}
	alice.fails(subscribe(service, "n", alice.Bare), "policy-violation too-many-subscriptions")

	// With alice's own, these leave room for one more of each.
	fill := func(table, columns, values string, rows int) {
		_, err := srv.DB.Exec(t.Context(), `INSERT INTO `+table+` (owner, node, jid, `+columns+`)
			WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $1)
			SELECT owner, node, i || '@other.test', `+values+` FROM pubsub_nodes, n WHERE node = 'n'`, rows)
		if err != nil {
			t.Fatal(err)
		}
	}
	fill("pubsub_affiliations", "affiliation", "'member'", 9998)
	fill("pubsub_subscriptions", "resource, state", "'', 'subscribed'", 9983)
	const (
		affiliations, affiliation   = `<affiliations node='n'>%s</affiliations>`, `<affiliation jid='%d@localhost' affiliation='member'/>`
		subscriptions, subscription = `<subscriptions node='n'>%s</subscriptions>`, `<subscription jid='%d@localhost' subscription='subscribed'/>`
	)
	alice.fails(ownerSet(service, affiliations, repeat(2, affiliation)), "policy-violation")
	alice.fails(ownerSet(service, subscriptions, repeat(2, subscription)), "policy-violation too-many-subscriptions")
	alice.does(ownerSet(service, affiliations, fmt.Sprintf(affiliation, 7)))
	alice.does(ownerSet(service, subscriptions, fmt.Sprintf(subscription, 7)))
}

func TestBookmarksAreNeverDroppedForRoom(t *testing.T) {
	t.Parallel()
	alice := login(t, e2e.Start(t), "alice")
	const room = `<conference jid='%d@rooms.test'/>`
	alice.fails(setPrivate(repeat(1001, room)), "conflict node-full")
	alice.does(setPrivate(repeat(1000, room)))
	alice.fails(publish(alice.Bare, bookmarks, "more@rooms.test", `<conference xmlns='`+bookmarks+`'/>`), "conflict node-full")
	if got := entries(alice.does(items(alice.Bare, bookmarks)), "id"); len(got) != 1000 || got[0] != "0@rooms.test" {
		t.Errorf("got %d bookmarks", len(got))
	}
}

func TestInterestsOfADeviceAreLimited(t *testing.T) {
	t.Parallel()
	alice := login(t, e2e.Start(t), "alice")
	var nodes []string
	for i := range 17 {
		nodes = append(nodes, fmt.Sprintf("%0512d", 17-i))
		alice.does(publish(alice.Bare, nodes[i], "1", note))
	}
	answer, claim := capabilities("greedy", nodes...)
	alice.Send(`<presence>%s</presence>`, claim)
	alice.explain(answer)
	alice.Expect(anyEvent, nodes[0])
	alice.Never(anyEvent, nodes[16])
}
