/**
 * How an HTTP handler, such as the explorer, meets a request. These are plain types that touch no socket: serve a
 * handler with {@code WebServer}, or beside a namespace with {@code AmqpEndpoint.Builder.mount}.
 */
@NullMarked
package io.pocketbus.amqp.web;

import org.jspecify.annotations.NullMarked;
