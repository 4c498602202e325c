/**
 * Reads and writes the {@code Config.json} of Microsoft's Service Bus emulator. {@link
 * io.pocketbus.core.config.ConfigFile} is the way in.
 */
@NullMarked
package io.pocketbus.core.config;

import org.jspecify.annotations.NullMarked;
