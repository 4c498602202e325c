/**
 * How entities and rules are written in the XML of Azure's HTTP API, for both the endpoint that serves that API and
 * the back end that calls it. It touches only {@code io.pocketbus.admin}'s values.
 */
@NullMarked
package io.pocketbus.spi.atom;

import org.jspecify.annotations.NullMarked;
