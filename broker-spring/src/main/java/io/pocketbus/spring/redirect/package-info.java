/**
 * Points an application's properties, SDK builders, Stream binders and JMS connection factories at Pocketbus. Each
 * optional library is touched by one class, which is loaded only if the application has that library.
 */
@NullMarked
package io.pocketbus.spring.redirect;

import org.jspecify.annotations.NullMarked;
