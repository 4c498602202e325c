/** The standalone server, for programs in other languages. */
@NullMarked
package io.pocketbus.server;

import org.jspecify.annotations.NullMarked;
