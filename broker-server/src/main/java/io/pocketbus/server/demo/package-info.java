/** The shop that {@code --demo} runs, so that the explorer has something to show. It uses only the public clients. */
@NullMarked
package io.pocketbus.server.demo;

import org.jspecify.annotations.NullMarked;
