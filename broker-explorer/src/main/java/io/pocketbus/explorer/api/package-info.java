/** The operations of the JSON API, a class for each subject. They translate to the namespace and hold no broker rule. */
@NullMarked
package io.pocketbus.explorer.api;

import org.jspecify.annotations.NullMarked;
