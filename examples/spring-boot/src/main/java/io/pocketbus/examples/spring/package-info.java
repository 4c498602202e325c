/** A Spring Boot application that turns orders into shipments. It knows nothing of Pocketbus. */
@NullMarked
package io.pocketbus.examples.spring;

import org.jspecify.annotations.NullMarked;
