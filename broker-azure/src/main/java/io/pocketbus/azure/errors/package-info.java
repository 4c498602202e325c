/** Translates the SDK's failures. */
@NullMarked
package io.pocketbus.azure.errors;

import org.jspecify.annotations.NullMarked;
