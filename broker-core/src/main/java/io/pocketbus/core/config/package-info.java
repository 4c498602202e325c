/**
 * Reads and writes the {@code Config.json} of Microsoft's Service Bus emulator. {@link
 * io.pocketbus.core.config.ConfigFile} is the way in.
 *
 * <p>It lies above the engine. {@code Topology}, {@code Declarer} and {@code Reconciler} work on the entities, inside
 * one operation; the classes that know the format touch no part of the engine.
 */
@NullMarked
package io.pocketbus.core.config;

import org.jspecify.annotations.NullMarked;
