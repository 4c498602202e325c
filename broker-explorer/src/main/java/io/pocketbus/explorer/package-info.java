/** The explorer: a web page and a JSON API for a namespace. Start with {@link io.pocketbus.explorer.Explorer}. */
@NullMarked
package io.pocketbus.explorer;

import org.jspecify.annotations.NullMarked;
