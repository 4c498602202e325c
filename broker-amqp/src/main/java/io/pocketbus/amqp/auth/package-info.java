/** Who may do what: keys, signatures, bearer tokens and rights, for AMQP and HTTP alike. It only reads the namespace. */
@NullMarked
package io.pocketbus.amqp.auth;

import org.jspecify.annotations.NullMarked;
