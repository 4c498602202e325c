/**
 * The machinery behind {@link io.pocketbus.ServiceBusProcessor}.
 *
 * <p>A {@code Pump} holds what a processor's workers share. Each start makes a {@code Run} of workers: {@code
 * MessageWorker}s, which receive, call the handler and settle, or {@code SessionWorker}s, which accept a session and
 * start a run of message workers on it. {@code Settling} decides what becomes of a message after its handler, and
 * {@code WaitingMessages} holds those that wait for a retry.
 *
 * <p>It uses the public clients, the SPI and {@link io.pocketbus.internal}. Only {@code io.pocketbus} uses it.
 */
@NullMarked
package io.pocketbus.internal.processor;

import org.jspecify.annotations.NullMarked;
