/**
 * Where the test kit, the explorer and endpoints reach into a namespace; applications have no need of it. It may touch
 * the engine and time. Every connection is wrapped here, between the clients and the engine, so
 * a fault can reach a client that already exists and the engine's rules know nothing of tests.
 */
@NullMarked
package io.pocketbus.core.hooks;

import org.jspecify.annotations.NullMarked;
