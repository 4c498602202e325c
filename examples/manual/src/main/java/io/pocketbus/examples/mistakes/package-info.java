/** The classic Service Bus mistakes and their fixes. Run {@link io.pocketbus.examples.mistakes.Mistakes}. */
@NullMarked
package io.pocketbus.examples.mistakes;

import org.jspecify.annotations.NullMarked;
