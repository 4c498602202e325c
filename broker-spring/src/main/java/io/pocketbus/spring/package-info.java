/** Spring Boot tests on Pocketbus: start at {@link io.pocketbus.spring.AutoConfigurePocketbus}. */
@NullMarked
package io.pocketbus.spring;

import org.jspecify.annotations.NullMarked;
