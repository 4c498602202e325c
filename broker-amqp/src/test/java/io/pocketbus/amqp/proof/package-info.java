/** The soak with killed clients and the floods under a small heap, through every protocol. See docs/proof.md. */
package io.pocketbus.amqp.proof;
