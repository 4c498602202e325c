/** An application on Spring Cloud Azure's JMS starter. It knows nothing of Pocketbus. */
package io.pocketbus.examples.jms;
