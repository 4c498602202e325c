/**
 * The clients' machinery: finding a back end, waiting for it, prefetching, renewing locks, and handing results to the
 * application without losing any. It holds no broker rule. It may use the SPI and the public types of {@code
 * io.pocketbus}, whose package-private members it reaches through {@link io.pocketbus.internal.Access} alone. It is not
 * exported.
 */
@NullMarked
package io.pocketbus.internal;

import org.jspecify.annotations.NullMarked;
