package sdktest

import (
	"context"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/to"
	"github.com/Azure/azure-sdk-for-go/sdk/messaging/azservicebus"
	"github.com/Azure/azure-sdk-for-go/sdk/messaging/azservicebus/admin"
)

func TestAMessageKeepsItsFieldsAndTheTypesOfItsProperties(t *testing.T) {
	f := newQueue(t, nil)
	sent := &azservicebus.Message{
		Body:             []byte("x"),
		MessageID:        to.Ptr("order-1"),
		CorrelationID:    to.Ptr("basket-1"),
		Subject:          to.Ptr("Größe"),
		To:               to.Ptr("warehouse"),
		ReplyTo:          to.Ptr("replies"),
		ReplyToSessionID: to.Ptr("r"),
		ContentType:      to.Ptr("text/plain"),
		PartitionKey:     to.Ptr("k"),
		TimeToLive:       to.Ptr(time.Hour),
		ApplicationProperties: map[string]any{
			"text": "é", "small": int32(2), "large": int64(1) << 40, "count": uint16(7), "price": 1.5, "rush": true,
		},
	}
	f.send(sent)

	received := f.receive(f.receiver(nil), 1)[0]

	f.Equal(sent, received.Message())
	f.EqualValues(1, *received.SequenceNumber)
	f.EqualValues(1, received.DeliveryCount)
	f.Equal(received.EnqueuedTime.Add(time.Hour), *received.ExpiresAt)
}

func TestEachKindOfBodySurvives(t *testing.T) {
	f := newQueue(t, nil)
	kinds := []azservicebus.AMQPAnnotatedMessageBody{
		{Data: [][]byte{[]byte("a"), make([]byte, 200_000)}},
		{Value: map[string]any{"k": int64(1)}},
		{Sequence: [][]any{{"a"}, {true, 2.5}}},
	}
	for _, body := range kinds {
		f.NoError(f.sender().SendAMQPAnnotatedMessage(f.ctx, &azservicebus.AMQPAnnotatedMessage{Body: body}, nil))
	}

	for i, message := range f.receive(f.receiver(nil), len(kinds)) {
		f.Equal(kinds[i], message.RawAMQPMessage.Body)
	}
}

func TestABatchFilledToItsLimitIsAcceptedAndArrivesInOrder(t *testing.T) {
	f := newQueue(t, nil)
	sender := f.sender()
	batch, err := sender.NewMessageBatch(f.ctx, nil)
	for err == nil {
		id := strconv.Itoa(int(batch.NumMessages()))
		err = batch.AddMessage(&azservicebus.Message{MessageID: &id, Body: make([]byte, 5_000)}, nil)
	}
	f.ErrorIs(err, azservicebus.ErrMessageTooLarge)

	f.NoError(sender.SendMessageBatch(f.ctx, batch, nil))

	receiver := f.receiver(&azservicebus.ReceiverOptions{ReceiveMode: azservicebus.ReceiveModeReceiveAndDelete})
	for i, message := range f.receive(receiver, int(batch.NumMessages())) {
		f.Equal(strconv.Itoa(i), message.MessageID)
	}
	f.Zero(f.counts().ActiveMessageCount)
}

func TestACopyOfAMessageThatNeverExpiresHasNoTimeToLive(t *testing.T) {
	f := newQueue(t, nil)
	f.send(text("x"))
	receiver := f.receiver(nil)

	f.send(f.receive(receiver, 1)[0].Message())

	// The SDK shows an absent one as zero.
	f.Zero(*f.receive(receiver, 1)[0].TimeToLive)
}

func TestATimeToLiveTooLongForTheHeaderShowsInTheExpiry(t *testing.T) {
	f := newQueue(t, &admin.QueueProperties{DefaultMessageTimeToLive: to.Ptr("P100D")})
	f.send(text("x"))

	message := f.receive(f.receiver(nil), 1)[0]

	f.Equal(100*24*time.Hour, message.RawAMQPMessage.Properties.AbsoluteExpiryTime.Sub(*message.EnqueuedTime))
}

func TestAReceiverStillWorksAfterAReceiveThatFoundNothing(t *testing.T) {
	f := newQueue(t, nil)
	receiver := f.receiver(nil)
	_, err := receiver.PeekMessages(f.ctx, 1, nil)
	f.NoError(err)
	brief, cancel := context.WithTimeout(f.ctx, 100*time.Millisecond)
	defer cancel()
	_, err = receiver.ReceiveMessages(brief, 5, nil)
	f.ErrorIs(err, context.DeadlineExceeded)

	f.send(text("x"))

	f.EqualValues(1, f.receive(receiver, 1)[0].DeliveryCount)
}

func TestAnAbandonedMessageReturnsWithNewPropertiesAndCompletingRemovesIt(t *testing.T) {
	f := newQueue(t, nil)
	f.send(text("x"))
	receiver := f.receiver(nil)
	changes := map[string]any{"essai-é": int64(2)}

	f.NoError(receiver.AbandonMessage(
		f.ctx, f.receive(receiver, 1)[0], &azservicebus.AbandonMessageOptions{PropertiesToModify: changes}))
	again := f.receive(receiver, 1)[0]
	f.NoError(receiver.CompleteMessage(f.ctx, again, nil))

	f.EqualValues(2, again.DeliveryCount)
	f.Equal(changes, again.ApplicationProperties)
	f.Zero(f.counts().ActiveMessageCount)
}

func TestADeadLetterCarriesItsReason(t *testing.T) {
	f := newQueue(t, nil)
	f.send(text("x"))
	receiver := f.receiver(nil)

	f.NoError(receiver.DeadLetterMessage(f.ctx, f.receive(receiver, 1)[0],
		&azservicebus.DeadLetterOptions{Reason: to.Ptr("Bad"), ErrorDescription: to.Ptr("Très mauvais")}))

	dead := f.receive(f.receiver(&azservicebus.ReceiverOptions{SubQueue: azservicebus.SubQueueDeadLetter}), 1)[0]
	f.Equal("Bad", *dead.DeadLetterReason)
	f.Equal("Très mauvais", *dead.DeadLetterErrorDescription)
}

func TestADeferredMessageIsReceivedOnlyByItsNumber(t *testing.T) {
	f := newQueue(t, nil)
	f.send(text("x"))
	receiver := f.receiver(nil)
	f.NoError(receiver.DeferMessage(f.ctx, f.receive(receiver, 1)[0], nil))

	deferred, err := receiver.ReceiveDeferredMessages(f.ctx, []int64{1}, nil)

	f.NoError(err)
	f.Equal(azservicebus.MessageStateDeferred, deferred[0].State)
	f.NoError(receiver.CompleteMessage(f.ctx, deferred[0], nil))
	f.Zero(f.counts().ActiveMessageCount)
}

func TestPeekingMovesOnAndLocksNothing(t *testing.T) {
	f := newQueue(t, nil)
	f.send(text("a"), text("b"), text("c"))
	receiver := f.receiver(nil)

	for _, page := range [][]string{{"a", "b"}, {"c"}, nil} {
		peeked, err := receiver.PeekMessages(f.ctx, 2, nil)
		f.NoError(err)
		f.Equal(page, bodies(peeked))
	}
	f.Equal([]string{"a", "b", "c"}, bodies(f.receive(receiver, 3)))
}

func TestALockIsRenewedAndOutlivesItsReceiver(t *testing.T) {
	f := newQueue(t, nil)
	f.send(text("x"))
	receiver := f.receiver(nil)
	message := f.receive(receiver, 1)[0]
	first := *message.LockedUntil
	f.NoError(receiver.Close(f.ctx))
	other := f.receiver(nil)

	f.NoError(other.RenewMessageLock(f.ctx, message, nil))

	f.True(message.LockedUntil.After(first))
	f.NoError(other.CompleteMessage(f.ctx, message, nil))
	f.Zero(f.counts().ActiveMessageCount)
}

func TestAScheduledMessageArrivesAtItsTimeUnlessItIsCancelled(t *testing.T) {
	f := newQueue(t, nil)
	sender := f.sender()
	numbers, err := sender.ScheduleMessages(f.ctx, []*azservicebus.Message{text("never")}, time.Now().Add(time.Hour), nil)
	f.NoError(err)

	f.NoError(sender.CancelScheduledMessages(f.ctx, numbers, nil))
	_, err = sender.ScheduleMessages(f.ctx, []*azservicebus.Message{text("soon")}, time.Now().Add(time.Second), nil)

	f.NoError(err)
	f.Equal([]string{"soon"}, bodies(f.receive(f.receiver(nil), 1)))
	f.Zero(f.counts().ScheduledMessageCount)
}

func TestAMessageMakesTheRoundTripOverTLS(t *testing.T) {
	f := newQueue(t, nil)
	f.NoError(f.client.Close(f.ctx))
	var err error
	f.client, err = azservicebus.NewClientFromConnectionString(
		// The SDK would check the certificate against the namespace with its port, so that goes in an endpoint.
		strings.Replace(tlsConnectionString, address, "localhost", 1),
		&azservicebus.ClientOptions{CustomEndpoint: address, TLSConfig: trust, RetryOptions: noRetries})
	f.NoError(err)

	f.send(text("x"))

	f.Equal([]string{"x"}, bodies(f.receive(f.receiver(nil), 1)))
}
