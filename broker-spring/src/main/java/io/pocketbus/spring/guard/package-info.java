/**
 * Refuses the clients of Microsoft's SDK that were not redirected, before they connect. It uses the hooks of azure-core,
 * and knows nothing of Spring.
 */
@NullMarked
package io.pocketbus.spring.guard;

import org.jspecify.annotations.NullMarked;
