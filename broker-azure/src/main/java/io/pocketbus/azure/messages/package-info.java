/** Translates messages and their values to the SDK's and back. */
@NullMarked
package io.pocketbus.azure.messages;

import org.jspecify.annotations.NullMarked;
