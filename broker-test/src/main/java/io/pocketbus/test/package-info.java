/**
 * The test kit. Start at {@link io.pocketbus.test.PocketbusTest}, which gives each test a namespace; check it with
 * {@link io.pocketbus.test.PocketbusAssertions}, wait for it with {@link io.pocketbus.test.Waiting}, and break it with
 * {@link io.pocketbus.test.Faults}.
 */
@NullMarked
package io.pocketbus.test;

import org.jspecify.annotations.NullMarked;
