/**
 * Service Bus as a JMS provider, for an endpoint to translate to: what each mode allows, and what a JMS connection,
 * session and consumer are in the engine's terms. Applications have no need of it. It may touch {@code engine} and
 * {@code policy}. A connection and all that it gives are confined to one thread.
 */
@NullMarked
package io.pocketbus.core.jms;

import org.jspecify.annotations.NullMarked;
