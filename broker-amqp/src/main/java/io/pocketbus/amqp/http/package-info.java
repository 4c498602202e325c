/**
 * Administration over HTTP: the Atom API that the SDKs' administration clients call, and a health check. It
 * translates, and holds no broker rule.
 */
@NullMarked
package io.pocketbus.amqp.http;

import org.jspecify.annotations.NullMarked;
