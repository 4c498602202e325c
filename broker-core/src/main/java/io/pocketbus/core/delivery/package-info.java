/**
 * A stored message and all that happens to it within one queue or subscription: its state, locks, sessions, expiry and
 * the receivers that wait. Start at {@link io.pocketbus.core.delivery.Lifecycle}, which makes every move.
 *
 * <p>It may touch {@code runtime} and what that may touch. It knows its entity only as a {@link
 * io.pocketbus.core.delivery.SubQueues.Owner}, routing only as {@link
 * io.pocketbus.core.delivery.SubQueues.Forwarding}, and a connection only as a {@link
 * io.pocketbus.core.delivery.Receiver.Owner}.
 */
@NullMarked
package io.pocketbus.core.delivery;

import org.jspecify.annotations.NullMarked;
