/**
 * Tells the test kit what only Spring knows of an application's listeners: whether they have attached, and what they
 * threw. Each optional library is touched by one class, which is loaded only if the application has that library.
 */
@NullMarked
package io.pocketbus.spring.listeners;

import org.jspecify.annotations.NullMarked;
