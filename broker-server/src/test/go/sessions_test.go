package sdktest

import (
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/to"
	"github.com/Azure/azure-sdk-for-go/sdk/messaging/azservicebus"
	"github.com/Azure/azure-sdk-for-go/sdk/messaging/azservicebus/admin"
)

// newSessionQueue sends each body to the session of its first letter.
func newSessionQueue(t *testing.T, texts ...string) *fixture {
	f := newQueue(t, &admin.QueueProperties{RequiresSession: to.Ptr(true)})
	for _, body := range texts {
		f.send(&azservicebus.Message{Body: []byte(body), SessionID: to.Ptr(body[:1])})
	}
	return f
}

func (f *fixture) accept(id string) *azservicebus.SessionReceiver {
	session, err := f.client.AcceptSessionForQueue(f.ctx, f.name, id, nil)
	f.NoError(err)
	return session
}

func TestASessionShowsAndGivesOnlyItsOwnMessages(t *testing.T) {
	f := newSessionQueue(t, "a1", "b1", "a2")
	session := f.accept("a")

	peeked, err := session.PeekMessages(f.ctx, 5, nil)
	f.NoError(err)
	messages := f.receive(session, 2)
	for _, message := range messages {
		f.NoError(session.CompleteMessage(f.ctx, message, nil))
	}

	f.Equal([]string{"a1", "a2"}, bodies(peeked))
	f.Equal([]string{"a1", "a2"}, bodies(messages))
	f.EqualValues(1, f.counts().ActiveMessageCount)
}

func TestASessionIsAcceptedUnderAnotherSpelling(t *testing.T) {
	f := newSessionQueue(t, "a1")

	f.Equal([]string{"a1"}, bodies(f.receive(f.accept("A"), 1)))
}

func TestTheNextAvailableSessionIsAccepted(t *testing.T) {
	f := newSessionQueue(t, "b1")

	session, err := f.client.AcceptNextSessionForQueue(f.ctx, f.name, nil)

	f.NoError(err)
	f.Equal("b", session.SessionID())
}

func TestASessionHasOneHolderAtATimeAndItsStateGoesToTheNext(t *testing.T) {
	f := newSessionQueue(t)
	first := f.accept("a")
	f.NoError(first.SetSessionState(f.ctx, []byte("step 2"), nil))
	_, err := f.client.AcceptSessionForQueue(f.ctx, f.name, "a", nil)
	f.ErrorContains(err, "com.microsoft:session-cannot-be-locked")
	f.NoError(first.Close(f.ctx))

	second := f.accept("a")
	state, err := second.GetSessionState(f.ctx, nil)
	f.NoError(err)
	f.Equal("step 2", string(state))

	f.NoError(second.SetSessionState(f.ctx, nil, nil))
	state, err = second.GetSessionState(f.ctx, nil)
	f.NoError(err)
	f.Nil(state)
}

func TestASessionsLockIsRenewed(t *testing.T) {
	f := newSessionQueue(t)
	session := f.accept("a")
	first := session.LockedUntil()
	f.WithinDuration(time.Now().Add(time.Minute), first, 20*time.Second)

	f.NoError(session.RenewSessionLock(f.ctx, nil))

	f.WithinRange(session.LockedUntil(), first.Truncate(time.Millisecond), time.Now().Add(time.Minute))
}

func TestAMessageIsDeferredAndSettledWithinItsSession(t *testing.T) {
	f := newSessionQueue(t, "a1")
	session := f.accept("a")
	f.NoError(session.DeferMessage(f.ctx, f.receive(session, 1)[0], nil))

	deferred, err := session.ReceiveDeferredMessages(f.ctx, []int64{1}, nil)

	f.NoError(err)
	f.NoError(session.DeadLetterMessage(f.ctx, deferred[0], nil))
	f.EqualValues(1, f.counts().DeadLetterMessageCount)
}

func TestSessionsAreListed(t *testing.T) {
	f := newSessionQueue(t, "a1", "b1")

	page, err := f.client.NewListSessionsForQueuePager(f.name, nil).NextPage(f.ctx)

	f.NoError(err)
	f.Equal([]string{"a", "b"}, page.Sessions)
}
