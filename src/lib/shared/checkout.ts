/** What tells one checkout, or plain folder, from another. No code and no credentials are in it. */
export interface Identities {
  /** The real path. For a repository that of its main worktree, so that all worktrees share it. */
  folder: string;
  /** A hash of the folder's inode and birth time, which a rename keeps and a copy does not. */
  inode?: string;
  /** The same for git's own folder. */
  gitInode?: string;
  /** `host/path`, or the path of a repository on the same machine. */
  remote?: string;
  /** The first commit, of a repository without a remote. */
  root?: string;
}

/** Where a caller works, as the bridge finds it. The engine says which project that is. */
export interface Checkout extends Identities {
  /** For a new project: its name, if that is free, and its id. Clones give the same id. */
  name: string;
  id: string;
  /** From when on the first release, which knew only names, may have stored memories from here. */
  since?: number;
  /** Whether that release gave `name` to a remote, which this folder lacks. */
  nameHeld?: boolean;
}
