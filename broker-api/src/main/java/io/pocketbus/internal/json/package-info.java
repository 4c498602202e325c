/**
 * JSON bodies. It may use Jackson and nothing of ours, and only the parts of Jackson that 2.15 already had, since the
 * application's build chooses the version. A program without JSON bodies loads none of it.
 */
@NullMarked
package io.pocketbus.internal.json;

import org.jspecify.annotations.NullMarked;
