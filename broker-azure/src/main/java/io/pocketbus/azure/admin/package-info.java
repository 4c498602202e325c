/** Administration over the SDK's HTTP client. */
@NullMarked
package io.pocketbus.azure.admin;

import org.jspecify.annotations.NullMarked;
