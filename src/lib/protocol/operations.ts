/** What the operations take and give, for callers on the far side of a socket. */
export type { ArgumentsOf, OperationName, ResultOf } from '../api';
