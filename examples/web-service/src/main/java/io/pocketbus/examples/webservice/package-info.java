/** A small web service that answers at once and leaves its slow work to a processor. */
@NullMarked
package io.pocketbus.examples.webservice;

import org.jspecify.annotations.NullMarked;
