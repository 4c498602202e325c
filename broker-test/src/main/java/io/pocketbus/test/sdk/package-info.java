/**
 * Follows Microsoft's Java SDK inside this JVM, so that waiting sees its work and its timers run on virtual time. It
 * uses the public hooks of Reactor and azure-core, and touches core's hooks. Both libraries are optional: {@link
 * io.pocketbus.test.sdk.SdkFollower} and what it uses without asking load without them.
 *
 * <p>The hooks are global, so work is told apart by descent. A test's thread is bound to its namespace, and a task that
 * the SDK schedules belongs where the thread that scheduled it does.
 */
@NullMarked
package io.pocketbus.test.sdk;

import org.jspecify.annotations.NullMarked;
