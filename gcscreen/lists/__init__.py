"""The one list component: any rows, sorted, filtered, paged, printed and downloaded."""
