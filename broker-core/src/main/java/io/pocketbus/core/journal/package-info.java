/**
 * What the engine tells storage: each lasting change, as an immutable {@link io.pocketbus.core.journal.Effect}, and
 * the values in it. It touches only the public values of broker-api, so that the engine and the store know nothing of
 * each other.
 */
@NullMarked
package io.pocketbus.core.journal;

import org.jspecify.annotations.NullMarked;
