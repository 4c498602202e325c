/**
 * Stand-ins for the two classes of azure-identity that the starter needs in order to load. With them this example runs
 * without that library, and so can never pick up the machine's Azure credentials. Pocketbus does not need them.
 */
@NullMarked
package com.azure.identity;

import org.jspecify.annotations.NullMarked;
