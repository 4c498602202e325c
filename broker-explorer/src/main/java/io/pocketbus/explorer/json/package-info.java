/** How messages, entities and rules are read from and written as JSON. It touches neither HTTP nor a namespace. */
@NullMarked
package io.pocketbus.explorer.json;

import org.jspecify.annotations.NullMarked;
