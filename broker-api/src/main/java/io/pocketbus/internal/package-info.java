/** The clients' machinery: how they find a back end, wait for it and hand its results to the application. */
@NullMarked
package io.pocketbus.internal;

import org.jspecify.annotations.NullMarked;
