/**
 * Where the test kit, the explorer and endpoints reach into a namespace; applications have no need of it. It may touch
 * {@code time}. Each call of a sender or receiver passes {@link io.pocketbus.core.hooks.Hooks#call} before it takes the
 * lock, so a fault can reach a client that already exists, and the broker's rules know nothing of tests.
 */
@NullMarked
package io.pocketbus.core.hooks;

import org.jspecify.annotations.NullMarked;
