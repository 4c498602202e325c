/** The benchmark command: which rows there are, how each is run, and the table it prints. */
@NullMarked
package io.pocketbus.bench;

import org.jspecify.annotations.NullMarked;
