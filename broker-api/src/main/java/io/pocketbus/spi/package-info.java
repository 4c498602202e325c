/**
 * What a back end implements; applications have no need of it. The clients hold only the state of their handles, and
 * every broker rule lies behind {@link io.pocketbus.spi.Connection}.
 *
 * <p>It may use the messages, options and exceptions of {@code io.pocketbus} and {@code io.pocketbus.admin}. Only {@link
 * io.pocketbus.spi.Plumbing} knows a client.
 *
 * <p>Three conventions hold for every messaging method:
 *
 * <ul>
 *   <li>It never blocks, and is safe to call from any thread.
 *   <li>It reports a failure either by throwing or through the future it returns. A closed link, connection or
 *       namespace is reported as {@link io.pocketbus.ClosedException}, the only failure that ends a processor.
 *   <li>Its future may complete inside the back end, under a lock or on an I/O thread. What depends on that future
 *       must only wake a thread or hand work to one: it must not block, run user code or call the back end.
 * </ul>
 */
@NullMarked
package io.pocketbus.spi;

import org.jspecify.annotations.NullMarked;
