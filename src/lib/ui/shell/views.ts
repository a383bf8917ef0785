import Transfer from '@lucide/svelte/icons/arrow-down-up';
import Chart from '@lucide/svelte/icons/chart-no-axes-column';
import FileText from '@lucide/svelte/icons/file-text';
import FolderGit from '@lucide/svelte/icons/folder-git-2';
import FolderOpen from '@lucide/svelte/icons/folder-open';
import History from '@lucide/svelte/icons/history';
import Inbox from '@lucide/svelte/icons/inbox';
import Layers from '@lucide/svelte/icons/layers';
import ListTodo from '@lucide/svelte/icons/list-todo';
import MessageSquare from '@lucide/svelte/icons/message-square';
import Settings from '@lucide/svelte/icons/settings';
import Trash from '@lucide/svelte/icons/trash-2';
import Waypoints from '@lucide/svelte/icons/waypoints';
import type { Component } from 'svelte';

export interface View {
  href: string;
  name: string;
  icon: Component<{ size?: number }>;
  /** Pressed after G. */
  key: string;
  count?: 'memories' | 'review' | 'work' | 'documents' | 'trash';
  /** In the sidebar's second group. */
  minor?: true;
}

export const VIEWS: View[] = [
  { href: '/', name: 'Memories', icon: Layers, key: 'm', count: 'memories' },
  { href: '/projects', name: 'Projects', icon: FolderOpen, key: 'p' },
  { href: '/graph', name: 'Graph', icon: Waypoints, key: 'g' },
  { href: '/chat', name: 'Chat', icon: MessageSquare, key: 'a' },
  { href: '/timeline', name: 'Timeline', icon: History, key: 't' },
  { href: '/review', name: 'Review', icon: Inbox, key: 'r', count: 'review' },
  { href: '/work', name: 'TODOs and issues', icon: ListTodo, key: 'w', count: 'work' },
  { href: '/documents', name: 'Documents', icon: FileText, key: 'd', count: 'documents' },
  { href: '/check', name: 'Check', icon: FolderGit, key: 'e', minor: true },
  { href: '/statistics', name: 'Statistics', icon: Chart, key: 's', minor: true },
  { href: '/transfer', name: 'Import and export', icon: Transfer, key: 'i', minor: true },
  { href: '/trash', name: 'Trash', icon: Trash, key: 'x', count: 'trash', minor: true },
  { href: '/settings', name: 'Settings', icon: Settings, key: ',', minor: true },
];
