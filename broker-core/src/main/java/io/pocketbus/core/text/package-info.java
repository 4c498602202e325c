/** What errors need to know about words. It touches no other package. */
@NullMarked
package io.pocketbus.core.text;

import org.jspecify.annotations.NullMarked;
