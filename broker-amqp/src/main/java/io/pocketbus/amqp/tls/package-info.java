/** The endpoint's certificate: how it is made, kept on disk, read from the user's files and trusted. It uses only the JDK. */
@NullMarked
package io.pocketbus.amqp.tls;

import org.jspecify.annotations.NullMarked;
